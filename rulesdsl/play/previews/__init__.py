"""What a player's choices would come to, found by playing on in thought. `previews` is the way in."""
