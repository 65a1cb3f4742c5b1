import createClient from "openapi-fetch";
import type { paths } from "./api.js";

declare const process: { argv: string[] };

const client = createClient<paths>({ baseUrl: process.argv[2] });

const { data } = await client.POST("/verify", { body: { claim: "The Eiffel Tower is in Rome." } });
const label: "SUPPORTS" | "REFUTES" | "NOT ENOUGH INFO" | undefined = data?.label;

const sources = [{ text: "Water is wet." }];
const { error } = await client.POST("/verify/batch", { body: { claims: [" ", { claim: "Water is wet.", sources }] } });
const status: number | undefined = error?.status;

// @ts-expect-error The generated types must not be `any`.
data?.verdict;

console.log(JSON.stringify({ label, page: data?.evidence[0].page, status }));
