"""The methods of Churikov (2017) and Tkachenko (2021), as published. See docs/methods.md."""
