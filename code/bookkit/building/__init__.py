"""Take an order through the stages, then publish it or serve it."""
