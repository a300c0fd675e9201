"""What the packages share: reading columns and arrays, ordering rows, drawing lots and fitting learners."""
