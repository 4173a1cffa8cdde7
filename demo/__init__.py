"""Three requests from a real OkHttp client to a stock nginx, each explained by the agent."""
