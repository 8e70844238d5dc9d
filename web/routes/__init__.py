"""Every route. They are public: docs/routes.md describes them."""

from web.routes import camera, game, history, host, pages, position

BLUEPRINTS = tuple(module.routes for module in (camera, game, history, host, pages, position))
