"""Outside services. The only code that makes HTTP calls while a request is being served."""
