"""The page of `wrsn explore`. `page.py` writes it, and `web/main.js` is where its script starts."""
