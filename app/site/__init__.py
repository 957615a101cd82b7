"""What visitors leave on the site: results, profiles, parties and Spotify logins."""
