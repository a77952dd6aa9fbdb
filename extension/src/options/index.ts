import { setUpConnection } from "./connection";
import { setUpSites } from "./sites";

setUpSites();
setUpConnection();
