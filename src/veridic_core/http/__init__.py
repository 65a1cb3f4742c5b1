"""The service runtime: a `Service` as HTTP routes, and a URL as a `Service`."""
