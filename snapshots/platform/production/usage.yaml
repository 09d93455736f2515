usage: 1
accounts: []
