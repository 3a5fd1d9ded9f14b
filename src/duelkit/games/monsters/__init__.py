"""Something Monsters: a double battle beside a friend against two rivals, and a Journey that a first win opens."""
