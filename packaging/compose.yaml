# lifejar behind Caddy, which gets and renews the certificate:
#     DOMAIN=life.example.org docker compose --file packaging/compose.yaml up --detach --build
name: lifejar

services:
  lifejar:
    build: ..
    restart: unless-stopped
    environment:
      LIFEJAR_PUBLIC_URL: https://${DOMAIN:?set it to a host name that leads to this machine}/
      # Docker's own networks. No port is published, so only Caddy reaches it from there.
      LIFEJAR_TRUST_PROXY: 172.16.0.0/12,192.168.0.0/16
      LIFEJAR_NEW_JARS: ${NEW_JARS:-anyone}
    volumes:
      - jars:/data
    read_only: true
    tmpfs: /tmp
    cap_drop: [ALL]
    ulimits:
      nofile: 65536

  caddy:
    image: caddy:2
    restart: unless-stopped
    depends_on: [lifejar]
    environment:
      DOMAIN: ${DOMAIN}
    ports: ["80:80", "443:443", "443:443/udp"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data

volumes:
  jars:
  certificates:
