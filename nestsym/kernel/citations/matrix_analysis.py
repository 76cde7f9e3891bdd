"""Facts about matrix power series and matrix differential equations."""
