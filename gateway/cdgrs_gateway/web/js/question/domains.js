// The cluster's domains, with their scales and sizes.

import { call } from "../gateway/api.js";

let domains = [];

export const allDomains = () => domains;

export const domainOf = (asked) => domains.find(({ name }) => name === asked.get("domain"));

/** The status is read again only while the question's domain is down, empty or not yet refreshed. */
export async function loadDomains(asked) {
  const known = domainOf(asked);
  if (!(known?.items > 0 && known.generation !== "0")) ({ domains } = await call("AdminService/GetStatus"));
}
