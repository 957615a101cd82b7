FROM python:3.11-slim

WORKDIR /source
COPY requirements.txt .
RUN pip install --no-cache-dir -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . && useradd --create-home segue && install -d -o segue -m 700 /data

USER segue
WORKDIR /data
ENV SEGUE_HOME=/data NUMBA_CACHE_DIR=/data/compiled
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/healthz')"]
CMD ["segue", "serve", "--host", "0.0.0.0"]
