// Without "validatorUrl: null", Swagger UI sends the document's address to an outside service.
SwaggerUIBundle({url: "/openapi.yaml", dom_id: "#api", validatorUrl: null, deepLinking: true});
