"""The web page: one HTML form, answered on the server. Its script only spares a reload."""
