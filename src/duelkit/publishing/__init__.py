"""`duelkit web`: exports a game as a static site, in which the same Python plays it in a browser.

`runtime` fetches Python for the browser, `payload` packs what that needs, `site` makes every file of the site in
memory, and `delivery` writes or serves them.
"""
