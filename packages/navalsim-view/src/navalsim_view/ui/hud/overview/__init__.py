"""HUD panels about the battle as a whole: minimap, scoreboard, signals, overlay toggles and timeline."""
