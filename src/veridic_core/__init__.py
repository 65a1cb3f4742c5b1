"""What every service shares: contracts, errors, text handling and the service runtime."""
