"""The answer where no method applies: by scaling, from a ladder of values, or between two bounds."""
