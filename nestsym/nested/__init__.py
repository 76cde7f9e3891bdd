"""Wu, Shi, Zhang and Mariani as a library: FCM and MEM on nested and other 0/1 matrices."""
