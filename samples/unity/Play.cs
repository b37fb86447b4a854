using System;

/// <summary>Stands in for the game outside Unity: loads a save, or with --new after the file first writes one.</summary>
public static class Play
{
    public static int Main(string[] args)
    {
        var saves = new SaveSystem("savewright-demo-key");
        if (args.Length > 1 && args[1] == "--new") saves.Save(args[0], NewGame());
        var data = saves.Load(args[0]);
        Console.WriteLine(data == null ? "The save is refused." : $"{data.Player.Name} has {data.Player.Currency} coins.");
        return data == null ? 1 : 0;
    }

    static SaveData NewGame() => new SaveData
    {
        Meta = { SlotIndex = 0, LastSaved = "2026-06-11T09:05:47.0000000Z", Playtime = 7265.5f, SaveCount = 41, IsSteelSoul = true },
        Player = { CurrentHP = 4, MaxHP = 7, Currency = 1250, Scene = "Marsh_02", PosX = 100f, PosY = -12.3f },
        OpenedDoors = { "marsh_gate" },
        Quests = { ["lost_bell"] = new Quest { Stage = 2 }, ["first_light"] = new Quest { Status = QuestStatus.Completed, Stage = 4 } },
    };
}
