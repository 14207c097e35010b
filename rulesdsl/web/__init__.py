"""The workbench's HTTP server and, in `page/`, its front end. Its routes are private, and may change."""
