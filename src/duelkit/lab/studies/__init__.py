"""The questions that the lab answers, and the findings that it draws."""
