@stauts 2
