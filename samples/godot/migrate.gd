extends SceneTree
## The game's own migration, as a command:  godot --headless -s migrate.gd -- IN OUT

const SaveSlot := preload("save_slot.gd")


func _init() -> void:
	var args := OS.get_cmdline_user_args()
	var data: Variant = SaveSlot.read(args[0])
	if data == null:
		printerr("The save is refused.")
	else:
		SaveSlot.write(args[1], data)
	quit(int(data == null))
