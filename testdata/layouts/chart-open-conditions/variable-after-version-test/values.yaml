pdb: false
