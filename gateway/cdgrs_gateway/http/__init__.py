"""The public API as JSON over HTTP, and the web page."""
