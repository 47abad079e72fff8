"""A spreadsheet of people, made into readers, subscriptions and mailed sign-in links."""
