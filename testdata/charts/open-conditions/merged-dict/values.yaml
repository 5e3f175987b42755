pdb: {"on": true}
