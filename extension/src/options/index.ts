import { setUpConnection } from "./connection";
import { setUpModel } from "./model";
import { showPolicy } from "./school";
import { setUpSites } from "./sites";

setUpSites();
setUpConnection();
setUpModel();
void showPolicy();
