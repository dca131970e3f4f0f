export { formatFlatPath as formatTablePath, parseFlatPath as parseTablePath } from "@tableferry/sdk/internal";
