"""What a host keeps private: whole files by their `marks`, and `comments` and `secrets` within a page.

Those are cut from the page's text before it is read, so nothing later can leak them.
"""
