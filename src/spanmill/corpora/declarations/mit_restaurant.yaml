title: MIT Restaurant
licence: None stated
citation: Liu, Pasupat, Cyphers and Glass (2013), ICASSP
note: Validation is held out of train by sentence.
labels: [Amenity, Cuisine, Dish, Hours, Location, Price, Rating, Restaurant_Name]
descriptions:
  Amenity: a feature or service of a restaurant, such as parking or its atmosphere
  Cuisine: a style of cooking or kind of restaurant
  Dish: a particular food or drink
  Hours: a time at which a restaurant is open
  Location: a place or distance, which may be relative to the speaker
  Price: a price or level of prices
  Rating: a rating or judgement of quality
  Restaurant_Name: the name of a restaurant or chain
expected:
  train: {sentences: 7660, tokens: 70525, entities: 15363}
  test: {sentences: 1521, tokens: 14256, entities: 3151}
validation_sentences: 760
files:
- name: restauranttrain.bio
  split: train
  sha256: f51794247426c975e7701011d4dba668ac6b881358f162e2c2c10709f2d17b9b
  url: https://sls.csail.mit.edu/downloads/restaurant/restauranttrain.bio
- name: restauranttest.bio
  split: test
  sha256: 09809dd126a3781c4205d06e721752054e51a10b1c98f3495ef17cd723f25ce2
  url: https://sls.csail.mit.edu/downloads/restaurant/restauranttest.bio
