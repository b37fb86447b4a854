using System.Collections.Generic;
using Newtonsoft.Json;
using Newtonsoft.Json.Converters;

public class SaveData
{
    public SaveMeta Meta = new SaveMeta();
    public PlayerData Player = new PlayerData();
    public HashSet<string> OpenedDoors = new HashSet<string>();
    public Dictionary<string, Quest> Quests = new Dictionary<string, Quest>();
}

public class SaveMeta
{
    public int Version = SaveSystem.Version;
    public int SlotIndex;
    public string LastSaved;
    public float Playtime;
    public int SaveCount;
    public string Checksum;
    public bool IsSteelSoul;
}

public class PlayerData
{
    public string Name = "Wren";
    public int CurrentHP = 5;
    public int MaxHP = 5;
    public int Currency;
    public string Scene = "Village_01";
    public float PosX;
    public float PosY;
}

[JsonConverter(typeof(StringEnumConverter))]
public enum QuestStatus { Active, Completed, Failed }

public class Quest
{
    public QuestStatus Status;
    public int Stage;
}
