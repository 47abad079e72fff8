"""The web app: pages and a JSON API over `Library`. `app.create_app` builds it."""
