#:property PublishAot=false
// A game's own migration, as a command:  dotnet run Migrate.cs -- IN OUT
using System.Text.Json;

var save = JsonSerializer.Deserialize<SaveData>(File.ReadAllText(args[0]))!;
if (save.Version < 2) save = save with { Version = 2, Gold = save.Coins ?? 0, Coins = null };
File.WriteAllText(args[1], JsonSerializer.Serialize(save, SaveData.Options));

record SaveData(int Version, string Name, long? Coins, long Gold)
{
    public static readonly JsonSerializerOptions Options = new()
    {
        DefaultIgnoreCondition = System.Text.Json.Serialization.JsonIgnoreCondition.WhenWritingNull,
    };
}
