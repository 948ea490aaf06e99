"""Upper bounds on a complexity, as chains of inequalities that follow the structure of the class."""
