"""One module for each tab. Its `build` adds the tab's components to the page being built."""
