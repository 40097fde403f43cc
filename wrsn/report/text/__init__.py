"""Tables and the methods paragraph, in Markdown and LaTeX."""
