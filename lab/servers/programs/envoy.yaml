# A template: proxies.py fills in each name that starts with a dollar sign.
static_resources:
  listeners:
    - address: {socket_address: {address: 0.0.0.0, port_value: $port}}
      filter_chains:
        - transport_socket: $transport_socket
          filters:
            - name: envoy.filters.network.http_connection_manager
              typed_config:
                "@type": type.googleapis.com/envoy.extensions.filters.network.http_connection_manager.v3.HttpConnectionManager
                stat_prefix: lab
                access_log:
                  - name: envoy.access_loggers.stdout
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.access_loggers.stream.v3.StdoutAccessLog
                      log_format:
                        text_format_source:
                          inline_string: "%REQ(traceparent)% %PATH(NQ)% %RESPONSE_CODE%\n"
                route_config:
                  virtual_hosts:
                    - name: lab
                      domains: ["*"]
                      routes: [{match: {prefix: /}, route: {cluster: backend}}]
                http_filters:
                  - name: envoy.filters.http.router
                    typed_config:
                      "@type": type.googleapis.com/envoy.extensions.filters.http.router.v3.Router
  clusters:
    - name: backend
      load_assignment:
        cluster_name: backend
        endpoints:
          - lb_endpoints:
              - endpoint:
                  address: {socket_address: {address: 127.0.0.1, port_value: $upstream_port}}
