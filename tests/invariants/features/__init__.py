"""A file for each feature, with its `@step`s and `@invariant`s. Every file here is loaded."""
