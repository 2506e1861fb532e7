services:
  plugin_daemon:
    environment:
      # Accept packages signed with your key, beside Dify's own. Separate several keys with commas.
      THIRD_PARTY_SIGNATURE_VERIFICATION_ENABLED: "true"
      THIRD_PARTY_SIGNATURE_VERIFICATION_PUBLIC_KEYS: /app/storage/public_keys/draftdeck.public.pem
      # Milliseconds for one call from a tool to the model, with its wait in the queue. The stock value is 240000.
      DIFY_BACKWARDS_INVOCATION_READ_TIMEOUT: "600000"
    extra_hosts:
      # Lets the plugins reach a gateway on Dify's own host.
      - host.docker.internal:host-gateway
