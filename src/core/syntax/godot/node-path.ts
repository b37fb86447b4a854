/** `/World/A:b` is absolute, with the names `World` and `A` and the subname `b`. */
export interface NodePathParts {
  absolute: boolean;
  names: string[];
  subnames: string[];
}

export function splitNodePath(text: string): NodePathParts {
  const [path, ...subnames] = text.split(":");
  return { absolute: path.startsWith("/"), names: path.split("/").filter(Boolean), subnames: subnames.filter(Boolean) };
}

export function joinNodePath({ absolute, names, subnames }: NodePathParts): string {
  return [(absolute ? "/" : "") + names.join("/"), ...subnames].join(":");
}
