"""How each dataset is cut into training and test rows. The splits follow from the seed alone."""
