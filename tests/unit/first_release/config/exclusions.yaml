# Mine
exclusions:
  apps: [Big Office Sheets]
  secret_apps: [signal]
  window_titles: ["My Bank"]
  secret_roles: [terminal]
  regions: [{x: 0, y: 0, width: 300, height: 200}]
