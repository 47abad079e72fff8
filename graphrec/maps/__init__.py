"""Maps of the area around a subject: its papers, their clusters, and a page that shows them."""
