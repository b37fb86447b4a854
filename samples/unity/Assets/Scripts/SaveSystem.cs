using System;
using System.IO;
using System.Security.Cryptography;
using System.Text;
using Newtonsoft.Json;

/// <summary>Signs a save by hashing its JSON with the checksum null, and checks one by serialising it again.</summary>
public class SaveSystem
{
    public const int Version = 1;

    readonly string hmacKey;

    public SaveSystem(string hmacKey) => this.hmacKey = hmacKey;

    public void Save(string path, SaveData data)
    {
        data.Meta.Checksum = Sign(data);
        File.WriteAllText(path, JsonConvert.SerializeObject(data));
    }

    /// <summary>Null if the save is refused. Only a Steel Soul save is refused for a wrong checksum.</summary>
    public SaveData Load(string path)
    {
        var data = JsonConvert.DeserializeObject<SaveData>(File.ReadAllText(path));
        var isIntact = data.Meta.Checksum == Sign(data);
        return data.Meta.Version <= Version && (isIntact || !data.Meta.IsSteelSoul) ? data : null;
    }

    string Sign(SaveData data)
    {
        data.Meta.Checksum = null;
        using (var hmac = new HMACSHA256(Encoding.UTF8.GetBytes(hmacKey)))
            return Convert.ToBase64String(hmac.ComputeHash(Encoding.UTF8.GetBytes(JsonConvert.SerializeObject(data))));
    }
}
