// What the rounds of a loop do, and whether one can go by without doing anything.
