"""What effects add to and adapters draw from. It is rebuilt from rest every frame."""
